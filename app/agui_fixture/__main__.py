from agui_fixture.cli import main

raise SystemExit(main())
