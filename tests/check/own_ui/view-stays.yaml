description: An answer is longer than the window.
symptom: When the run ends, the view jumps away from what the user is reading.

turns:
  - steps:
      - say: {text: "One\n\n\n\n\n\n\n\n\n\nTwo\n\n\n\n\n\n\n\n\n\nThree\n\n\n\n\n\n\n\n\n\nFour", chunks: 2}

expect:
  elements: {target: .user, in_viewport: true}
