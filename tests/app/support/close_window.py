"""Does what a window manager does for a click on the close button of the window with this id."""

import sys
from ctypes import CDLL, Structure, byref, c_int, c_long, c_ulong, c_void_p

CLIENT_MESSAGE = 33


class ClientMessage(Structure):
    # Xlib reads an event as 24 longs, of which a message uses five.
    _fields_ = (
        ("type", c_int),
        ("serial", c_ulong),
        ("send_event", c_int),
        ("display", c_void_p),
        ("window", c_ulong),
        ("message_type", c_ulong),
        ("format", c_int),
        ("data", c_long * 24),
    )


x11 = CDLL("libX11.so.6")
x11.XOpenDisplay.restype, x11.XInternAtom.restype = c_void_p, c_ulong
display, window = c_void_p(x11.XOpenDisplay(None)), c_ulong(int(sys.argv[1]))
message = ClientMessage(CLIENT_MESSAGE, window=window, format=32)
message.message_type = x11.XInternAtom(display, b"WM_PROTOCOLS", 0)
message.data[0] = x11.XInternAtom(display, b"WM_DELETE_WINDOW", 0)
x11.XSendEvent(display, window, 0, c_long(0), byref(message))
x11.XCloseDisplay(display)
