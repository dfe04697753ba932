"""A two-wheeled robot in a maze of real walls and posts, for firmware to be tried against."""
