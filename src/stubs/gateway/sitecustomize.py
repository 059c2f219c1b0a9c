"""Leads to the gateway those Python clients that ignore the proxy variables or SSL_CERT_FILE."""

import os
import sys


def _trust_gateway(certifi):
    roots = os.path.join(_HERE, "roots.pem")
    certifi.where = lambda: roots


def _read_proxy_variables(aiohttp):
    start = aiohttp.ClientSession.__init__

    def trusting(session, *args, **options):
        start(session, *args, **{**options, "trust_env": True})

    aiohttp.ClientSession.__init__ = trusting


_HERE = os.path.dirname(os.path.abspath(__file__))
_CHANGES = {"certifi": _trust_gateway, "aiohttp": _read_proxy_variables}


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
    import sitecustomize
except ImportError:
    sys.modules[__name__] = _own
