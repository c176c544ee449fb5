"""The architectures that go inside the `transformer` component."""
