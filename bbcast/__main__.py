from bbcast.cli import main

main()
