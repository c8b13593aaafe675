import argparse

from moeqa.exits import run_command
from moeqa.train.command import train, train_arguments

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m moeqa.train", description="Train a model.")
    train_arguments(parser)
    raise SystemExit(run_command(lambda: train(parser.parse_args()), extra="train"))
