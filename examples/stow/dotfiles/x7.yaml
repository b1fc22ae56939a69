repos: [~/work/*]
editors:
  claude: {scope: user}
