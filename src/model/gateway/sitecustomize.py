"""Leads to the gateway those Python clients that ignore the proxy variables or SSL_CERT_FILE."""

import os
import sys

_HERE = os.path.dirname(os.path.abspath(__file__))


def _change_options(made, change):
    import functools

    start = made.__init__

    @functools.wraps(start)
    def changed(self, *args, **options):
        start(self, *args, **change(options))

    made.__init__ = changed


def _certifi(module):
    module.where = lambda: os.path.join(_HERE, "roots.pem")


def _aiohttp(module):
    _change_options(module.ClientSession, lambda options: {**options, "trust_env": True})


def _httpx(module):
    """A client with a transport of its own reads no proxy variable."""
    proxy = os.environ.get("ACP_CHECK_GATEWAY")
    for transport in (module.HTTPTransport, module.AsyncHTTPTransport) if proxy else ():
        _change_options(transport, lambda options: options if options.get("uds") else {**options, "proxy": module.Proxy(proxy)})


def _requests(module):
    module.Session.trust_env = property(lambda session: True, lambda session, value: None)


_CHANGES = {"certifi": _certifi, "aiohttp": _aiohttp, "httpx": _httpx, "requests": _requests}


class _AfterImport:
    """Changes a library when the agent imports it, so that no other program pays for loading it."""

    def find_spec(self, name, path=None, target=None):
        if name not in _CHANGES:
            return None
        others = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and hasattr(spec.loader, "exec_module"):
            load = spec.loader.exec_module

            def load_and_change(module):
                load(module)
                # One loader may serve a whole archive.
                if module.__name__ == name:
                    _CHANGES[name](module)

            spec.loader.exec_module = load_and_change
        return spec


sys.meta_path.insert(0, _AfterImport())

# This file hides any that the user's Python has, which must still run.
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _HERE]
_own = sys.modules.pop(__name__)
try:
    import sitecustomize  # noqa: F401
except ImportError:
    sys.modules[__name__] = _own
