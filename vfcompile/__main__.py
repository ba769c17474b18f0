"""`python -m vfcompile`."""

from vfcompile.cli import main

raise SystemExit(main())
