editors: [claude]
pushNotes: true
