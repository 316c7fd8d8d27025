import sys

from dqn_snake.cli import main

if __name__ == "__main__":
    sys.exit(main())
