import asyncio

from cdss.accounts.crowd import Crowd


def test_the_work_for_all_sockets_starts_again_after_a_fault():
    class Faulty(Crowd):
        starts = 0

        async def serve(self):
            self.starts += 1
            if self.starts == 1:
                raise ValueError
            for member in self.members:
                member.set()
            await asyncio.Future()

    async def wait_to_be_served():
        with Faulty.joined(served := asyncio.Event()) as crowd:
            await asyncio.wait_for(served.wait(), 60)
            return crowd.starts

    assert asyncio.run(wait_to_be_served()) == 2
