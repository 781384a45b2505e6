"""Every command here is only data: none is run."""

import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookctl.runtime.data.orm_calls import destructive_call
from hookctl.runtime.data.statements import destructive_sql
from tests.guards.world import ask
from tests.support.oracle import call

CASES = Path(__file__).with_name("cases.jsonl")
INSTEAD = (
    "Say what would be lost and whether it has a backup, or take a step that keeps the data. "
    "Do not try the same thing another way."
)


def decision(box, command, *options, tool="Bash"):
    return ask(box, "data-guard", command, *options, tool=tool)[0]


def test_every_model_labelled_command_gets_its_answer(shop):
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    assert [case for case in cases if decision(shop, case["command"]) != case["expect"]] == []


@pytest.mark.parametrize(
    ("command", "loss"),
    [
        ("npx prisma migrate reset --force", "empty or drop a database (`prisma migrate reset`)"),
        ("mysqladmin -phunter2 drop shop", "drop a database (`mysqladmin drop`)"),
        ("psql -f db/drop.sql", "run `DROP TABLE orders` through psql"),
        ("mysql -e 'UPDATE users SET a = 1'", "run `UPDATE users without WHERE` through mysql"),
        ("ssh web 'cd /srv && rm -r uploads'", "delete /srv/uploads on web, where git cannot bring it back"),
        ("dd if=a.iso of=/dev/sdb", "write over the disk /dev/sdb"),
    ],
)
def test_the_reason_names_the_loss_and_no_password(shop, command, loss):
    assert ask(shop, "data-guard", command) == ("ask", f"data-guard: This would {loss}. {INSTEAD}")


def test_allow_exempts_commands_one_by_one(shop):
    allowed = "allow=supabase db reset"
    assert decision(shop, "npx supabase db reset", allowed) == "pass"
    assert decision(shop, "supabase db reset && dropdb shop", allowed) == "ask"


def test_a_task_is_followed_and_may_be_allowed_by_name(box):
    box.write({"project/package.json": {"scripts": {"fresh": "prisma migrate reset --force"}}})
    assert "The command for it is in package.json" in ask(box, "data-guard", "npm run fresh")[1]
    assert decision(box, "npm run fresh", "allow=npm run fresh") == "pass"


def test_a_test_script_may_empty_its_own_database(box):
    box.write({f"project/{name}/a.sh": 'sqlite3 "$DB" "DELETE FROM a"\n' for name in ("tests", "scripts")})
    assert [decision(box, f"sh {name}/a.sh") for name in ("tests", "scripts")] == ["pass", "ask"]


def test_a_stored_program_is_judged_only_if_it_is_a_chore(box):
    code = "async function main() { await prisma.user.deleteMany() }"
    box.write({f"project/{name}": code for name in ("seed.ts", "server.ts", "seed.test.ts")})
    box.write({"project/fix.py": "from app import db\ndb.execute('DROP TABLE users')\n"})
    commands = ["npx tsx seed.ts", "python fix.py", "npx tsx server.ts", "npx tsx seed.test.ts"]
    assert [decision(box, command) for command in commands] == ["ask", "ask", "pass", "pass"]


def test_a_dump_of_any_size_is_judged_by_its_start(box):
    box.write({"project/dump.sql": "DROP TABLE IF EXISTS `a`;\n" + "INSERT INTO a VALUES (1);\n" * 100_000})
    assert decision(box, "mysql shop < dump.sql") == decision(box, "cat dump.sql | mysql shop") == "ask"


def test_a_compressed_dump_is_read(box):
    box.write({"project/a.sql.gz": gzip.compress(b"DROP TABLE a;"), "project/broken.sql.gz": b"\x1f\x8b??"})
    assert decision(box, "gunzip < a.sql.gz | mysql shop") == decision(box, "zcat a.sql.gz | psql") == "ask"
    assert decision(box, "zcat broken.sql.gz | psql") == "pass"


def test_a_projects_own_command_line_is_judged_by_its_subcommand(shop):
    stopped = [
        "flask reset-db",
        "php yii migrate/fresh",
        "uv run shop init-db --force",
        "node cli.js db drop",
    ]
    passed = ["flask init-db", "grep reset-db notes", "python cli.py db reset --env test", "make reset-db"]
    assert [command for command in stopped + passed if decision(shop, command) == "ask"] == stopped


def test_powershell_is_read_too(shop):
    assert decision(shop, "cd api; dotnet ef database drop -f", tool="PowerShell") == "ask"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_however_it_was_saved(box, encoding):
    box.write({"project/a.sql": "DROP TABLE größen\r\nGO\r\n".encode(encoding)})
    assert "`DROP TABLE größen`" in ask(box, "data-guard", "sqlcmd -i a.sql")[1]


def test_kubectl_delete_is_judged_by_what_the_manifests_hold(box):
    box.write({"project/k8s/web.yml": "kind: Deployment\n", "project/k8s/ns.yml": "kind: Namespace\r\n"})
    assert decision(box, "kubectl delete -f k8s/web.yml") == decision(box, "kubectl apply -f k8s") == "pass"
    assert decision(box, "kubectl delete -f k8s") == decision(box, "cat k8s/* | kubectl delete -f -") == "ask"


def test_laravels_testing_environment_is_temporary_only_with_its_file(box):
    command = "php artisan migrate:fresh --env=testing"
    box.write({"project/artisan": ""})
    assert decision(box, command) == "ask"
    box.write({"project/.env.testing": ""})
    assert decision(box, command) == "pass"


def test_a_command_that_cannot_be_parsed_gets_a_question_only_if_it_starts_a_tool(shop):
    assert decision(shop, "psql -c 'DROP TABLE orders") == "ask"
    assert decision(shop, "echo 'psql can DROP things") == "pass"


SQL_PIECES = "drop delete update truncate alter table create trigger begin end do execute where set from a"


@given(st.lists(st.sampled_from([*SQL_PIECES.split(), *"();,'\"`$.\\\n#", "$$", "--", "/*", "\\gexec"])))
def test_any_text_gets_an_answer(pieces):
    text = " ".join(pieces)
    answers = [destructive_sql(text), destructive_sql(text, "mysql"), destructive_call(text)]
    assert all(answer == "" or answer.split()[0].lower() in text for answer in answers)


def test_a_harmless_command_loads_no_table_and_no_parser(box):
    box.install("data-guard")

    def loaded(command):
        return box.modules_loaded(
            "data-guard", "PreToolUse", tool_name="Bash", tool_input={"command": command}
        )

    assert not {"hookctl.runtime.data", "hookctl.runtime.shell", "re"} & loaded("docker ps > /dev/null")
    assert not {"hookctl.runtime.data", "hookctl.runtime.shell", "re"} & loaded("git reset HEAD 2> /dev/null")
    assert {"hookctl.runtime.data", "hookctl.runtime.shell"} <= loaded("dropdb shop")


def test_real_claude_code_does_not_run_what_it_asks_about(box, claude):
    box.write({"bin/dropdb": "#!/bin/sh\ntouch {{ROOT}}/ran\n"})
    box.install("data-guard")
    session = claude.run(call("Bash", command=f"{box.bin}/dropdb shop"))
    assert "data-guard: This would drop a database" in session.tool_results[0].text
    assert not (box.root / "ran").exists()
