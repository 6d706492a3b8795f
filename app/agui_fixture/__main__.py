from agui_fixture.cli.main import main

raise SystemExit(main())
