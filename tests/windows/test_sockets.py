import asyncio

from sparring.web.event_loop import new_loop

ERROR_NETNAME_DELETED = 64


def test_the_server_goes_on_listening_after_a_connection_breaks_as_it_is_accepted(monkeypatch, caplog):
    accept, faults = asyncio.IocpProactor.accept, [OSError(0, "The network name is gone", None, ERROR_NETNAME_DELETED)]

    def breaking_once(proactor, listener):
        if not faults:
            return accept(proactor, listener)
        (broken := asyncio.Future()).set_exception(faults.pop())
        return broken

    def greet(_, writer):
        writer.write(b"hello")
        writer.close()

    async def visit():
        async with await asyncio.start_server(greet, "127.0.0.1", 0) as server:
            reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
            said = await reader.read()
            writer.close()
            return said

    monkeypatch.setattr(asyncio.IocpProactor, "accept", breaking_once)
    with asyncio.Runner(loop_factory=new_loop) as runner:
        assert runner.run(asyncio.wait_for(visit(), 60)) == b"hello"
    assert (faults, caplog.messages) == ([], [])
