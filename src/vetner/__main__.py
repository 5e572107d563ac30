from vetner.cli import main

main()
