"""What both stand-in hubs take from the firmware. It runs under MicroPython."""

LARGEST_INTEGER, ENODEV = (1 << 30) - 1, 19


class Names:
    def __init__(self, **names):
        for name, value in names.items():
            setattr(self, name, value)


def constants(names):
    return Names(**{name: name for name in names.split()})
