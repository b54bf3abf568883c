"""The ways into a record and out of it: arrays, frames and files."""
