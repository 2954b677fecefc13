"""What every owner expects, whatever the request. These checks judge each moment of an episode, not only its end."""
