import pytest

from hookctl.masking import mask_text, mask_value, mask_words

TOKEN = "ghp_" + "aB3dE5fG7h" * 4


@pytest.mark.parametrize(
    "text",
    [
        "echo {}",
        "API_KEY={} ./run",
        "AWS_BEARER_TOKEN_BEDROCK={} ./run",
        '"SECRET_KEY_BASE": "{}"',
        "PGPASSWORD='{}' psql",
        'curl -H "Authorization: Bearer {}" host',
        "curl -H 'X-Api-Key: {}' host",
        "curl -u me:{} host",
        "tool --token {}",
        "tool --api-key={}",
        "https://me:{}@host/x",
        "https://host/x?a=1&access_token={}&b=2",
        '"clientSecret": "{}",',
    ],
)
def test_a_credential_is_hidden_and_the_rest_is_kept(text):
    assert mask_text(text.format(TOKEN if text == "echo {}" else "hunter2hunter2")) == text.format("********")


@pytest.mark.parametrize(
    "text",
    [
        "API_KEY=$API_KEY ./run",
        'curl -H "Authorization: Bearer ${TOKEN}" host',
        '"MAX_THINKING_TOKENS": "31999"',
        '"CLAUDE_CODE_API_KEY_HELPER_TTL_MS": "3600000"',
        "TOKEN_FILE=token.txt SECRET_NAME=prod",
        '"apiKeyHelper": "get-key.sh"',
        "PATH=/bin monkey=1 bypass=yes",
        "docker run -u 1000:1000 image",
        "tool --key ~/.ssh/id",
    ],
)
def test_references_and_look_alikes_stay(text):
    assert mask_text(text) == text


def test_a_key_or_a_flag_marks_the_value_after_it():
    value = {"env": {"DB_PASSWORD": "x y", "DEBUG": "1"}, "args": ["--token", "abc", "--name", "abc"]}
    assert mask_value(value) == {
        "env": {"DB_PASSWORD": "********", "DEBUG": "1"},
        "args": ["--token", "********", "--name", "abc"],
    }
    assert mask_words(["set", "env.API_KEY", "abc", "-g"]) == ["set", "env.API_KEY", "********", "-g"]


def test_a_credential_may_be_a_number():
    assert mask_value({"PIN_TOKEN": 12345678, "timeout": 12345678}) == {
        "PIN_TOKEN": "********",
        "timeout": 12345678,
    }
    assert mask_text('"DB_PASSWORD": 12345678,') == '"DB_PASSWORD": ********,'
