"""Each target's uses: found in a corpus, ready-made, or planted."""
