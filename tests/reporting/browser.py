"""Headless Chromium, driven over its DevTools pipe."""

import json
import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
]
SECONDS_ALLOWED = 300
OVERPRINTS = Path(__file__).with_name("overprints.js").read_text()


class Tab:
    def __init__(self, process):
        self._process, self._unread, self._session = process, b"", {}
        self._n_sent, self.events = 0, []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        self.send("Page.enable")
        self.send("Network.enable")

    def _receive(self):
        while b"\0" not in self._unread:
            chunk = self._process.stdout.read1(2**20)
            assert chunk, "Chromium has quit."
            self._unread += chunk
        message, self._unread = self._unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def send(self, method, **params):
        self._n_sent += 1
        message = {"id": self._n_sent, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := self._receive()).get("id") != self._n_sent:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, width, query=""):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)
        self.events.clear()
        self.send("Page.navigate", url=path.as_uri() + query)
        while not self.seen("Page.loadEventFired"):
            self._receive()

    def value(self, expression):
        return self.send("Runtime.evaluate", expression=expression, returnByValue=True)["result"][
            "value"
        ]

    def faults(self):
        """What is wrong with the open page."""
        urls = [each["request"]["url"] for each in self.seen("Network.requestWillBeSent")]
        root = "document.documentElement"
        checks = {
            "another request": [url for url in urls[1:] if not url.startswith("data:")],
            "a failed request": self.seen("Network.loadingFailed"),
            "a broken image": self.value("[...document.images].some(each => !each.naturalWidth)"),
            "sideways scroll": self.value(f"{root}.scrollWidth > {root}.clientWidth"),
            "text over text": self.value(OVERPRINTS),
        }
        return {fault: found for fault, found in checks.items() if found}


@contextmanager
def chromium(profile):
    flags = [*FLAGS, f"--user-data-dir={profile}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # it does not start as root otherwise
    # Chromium reads commands from descriptor 3, and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", CHROMIUM, *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        watchdog = threading.Timer(SECONDS_ALLOWED, process.kill)
        watchdog.start()
        try:
            yield Tab(process)
        finally:
            watchdog.cancel()
            process.terminate()
