# ruff: noqa: F821
# Choregraphe provides GeneratedClass and ALProxy.
import imp
import os
import sys
import threading


class MyClass(GeneratedClass):
    """Plays draughts with the code in the folder sparring_nao."""

    PARAMETERS = "Language", "NAO plays", "Positions a move", "Seconds a move", "Play again"

    def __init__(self):
        GeneratedClass.__init__(self)

    def onLoad(self):
        self.stopping, self.running = threading.Event(), threading.Lock()

    def onUnload(self):
        self.stopping.set()

    def onInput_onStop(self):
        self.onUnload()

    def onInput_onStart(self):
        if not self.running.acquire(False):
            return
        self.stopping.clear()
        # All behaviours share one interpreter, in which a module that was left loaded would hide a later export's.
        package = "sparring_nao_%d" % id(self)
        try:
            folder = os.path.join(self.behaviorAbsolutePath(), "sparring_nao")
            imp.load_module(package, None, folder, ("", "", imp.PKG_DIRECTORY))
            main = __import__(package + ".main", fromlist=["run"])
            main.run(ALProxy, self.logger, self.stopping, {name: self.getParameter(name) for name in self.PARAMETERS})
        finally:
            for name in [name for name in list(sys.modules) if name.split(".")[0] == package]:
                del sys.modules[name]
            self.running.release()
            self.onStopped()
