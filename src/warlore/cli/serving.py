"""The command that starts the web app."""

import webbrowser
from typing import Annotated

from cyclopts import Parameter, validators

from warlore.cli.options import Flag, Output
from warlore.cli.output import show
from warlore.engine.report import Report


def serve(
    *,
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8765,
    lan: Flag = False,
    browser: bool = True,
    json: Flag = False,
) -> int:
    """Open all of warlore in a browser. It needs no network and no account.

    Args:
        port: The port to listen on; 0 for any that is free.
        lan: Let phones on the same network in, by a QR code.
        browser: Open a browser window.
        json: Print the addresses as JSON.
    """
    from warlore.web import server

    def ready(here: str, for_phones: list[str]) -> None:
        if json:
            show(Report("", data={"address": here, "lan": for_phones}), Output(json=True))
        else:
            if for_phones:
                import segno

                segno.make(for_phones[0]).terminal(compact=True)
                print("Scan that with a phone, or open:", *for_phones, sep="\n  ")
            print(f"warlore is at {here}\nPress Ctrl+C to stop.", flush=True)
        if browser and not json:
            webbrowser.open(here)

    server.run(port, lan, ready)
    return 0
