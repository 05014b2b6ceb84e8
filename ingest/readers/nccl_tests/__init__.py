"""The text output of nccl-tests."""
