"""The experiments that go beyond the paper. Each module lists its own in `EXPERIMENTS`.

A task hides some nodes, says what is known of them with `shared.tell`, and scores what comes of it.
"""
