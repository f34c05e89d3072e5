/// A SplitMix64 generator: a property test that fails does so again with the same seed.
public struct SeededGenerator: RandomNumberGenerator, Sendable {
  private var state: UInt64

  public init(seed: UInt64) {
    state = seed
  }

  public mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var mixed = (state ^ (state >> 30)) &* 0xBF58_476D_1CE4_E5B9
    mixed = (mixed ^ (mixed >> 27)) &* 0x94D0_49BB_1331_11EB
    return mixed ^ (mixed >> 31)
  }

  public mutating func int(in range: ClosedRange<Int>) -> Int {
    Int.random(in: range, using: &self)
  }

  /// One of `choices`, which must not be empty.
  public mutating func pick<Element>(_ choices: [Element]) -> Element {
    choices[int(in: 0...choices.count - 1)]
  }

  public mutating func bytes(count: ClosedRange<Int> = 0...32) -> [UInt8] {
    (0..<int(in: count)).map { _ in UInt8(truncatingIfNeeded: next()) }
  }

  /// Text from all planes, rich in controls, combining marks and URL punctuation.
  ///
  /// `String` equality is canonical equivalence; compare `utf8` to see that no byte changed.
  public mutating func text(length: ClosedRange<Int> = 0...24) -> String {
    var text = ""
    for _ in 0..<int(in: length) { text.unicodeScalars.append(scalar()) }
    return text
  }

  public mutating func scalar() -> Unicode.Scalar {
    switch int(in: 0...9) {
    case 0, 1, 2: pick(Self.punctuation)
    case 3, 4: scalar(in: 0x20...0x7E)
    case 5: scalar(in: 0...0x1F)
    case 6: scalar(in: 0x300...0x36F)
    case 7: pick(Self.troublemakers)
    case 8: scalar(in: 0x7F...0xFFFF)
    default: scalar(in: 0x10000...0x10FFFF)
    }
  }

  private mutating func scalar(in range: ClosedRange<Int>) -> Unicode.Scalar {
    while true {
      if let scalar = Unicode.Scalar(int(in: range)) { return scalar }
    }
  }

  private static let punctuation = Array(":/?#[]@!$&'()*+,;=% \"<>\\.~".unicodeScalars)
  private static let troublemakers: [Unicode.Scalar] = [
    "\r", "\n", "\u{7F}", "\u{85}", "\u{A0}", "\u{E9}", "\u{200D}", "\u{2028}", "\u{202E}",
    "\u{212A}", "\u{FEFF}", "\u{FFFD}", "\u{FFFF}", "\u{1F600}", "\u{10FFFF}",
  ]
}
