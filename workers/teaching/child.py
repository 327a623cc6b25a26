"""The heavy part of teaching, in a process of its own: `python -m workers.teaching.child SOCKET`."""

import sys

from cdss.logs import DiscreetFormatter
from recognition.errors import ModelUnavailableError
from recognition.training.recipe import UntrainableError
from workers.teaching.messages import Failed, Message, Order
from workers.teaching.process import parent


def main() -> None:
    line, order = parent()

    def tell(message: Message) -> None:
        line.send_bytes(message.model_dump_json().encode())

    try:
        # Only now, since torch takes seconds to import and the parent waits until its order has been read.
        from workers.teaching.steps import carry_out

        carry_out(Order.model_validate_json(order), tell)
    except (ModelUnavailableError, UntrainableError) as error:
        tell(Failed(reason=str(error)))
    except Exception as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        trace = DiscreetFormatter().formatException(sys.exc_info())
        tell(Failed(reason=f"training failed ({cause}); the server's log says where", trace=trace))


if __name__ == "__main__":
    main()
