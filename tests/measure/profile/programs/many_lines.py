"""One process. Each line with a comment takes at least that many seconds."""

import asyncio
import os
import sys
import threading

from watched import rest


class Stairs:
    def down(self, depth):
        if depth:
            return self.down(depth - 1)  # 0.4
        rest(0.4)  # 0.4


async def pages():
    await asyncio.to_thread(rest, 0.5)  # 0.5
    yield


async def fetch():
    async for _ in pages():  # 0.5
        pass


async def fetch_all():
    await asyncio.gather(*(fetch() for _ in range(3)))  # 0.5


def linger():
    rest(0.4)  # 0.4
    if "exit" in sys.argv:
        os._exit(0)


Stairs().down(20)  # 0.4
asyncio.run(fetch_all())  # 0.5
threading.Thread(target=linger).start()
