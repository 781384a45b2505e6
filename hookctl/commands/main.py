"""The entry point."""

import gc


def main() -> None:
    # A run is short and makes few cycles. Collecting often would cost a third, also while Typer loads.
    gc.set_threshold(200_000)
    from hookctl.commands.app import run

    run()
