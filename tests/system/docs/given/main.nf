process greet {
  script:
  'echo hello'
}

workflow {
  greet()
}
