#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Finds where and why a text is not JSON (RFC 8259), which Foundation on Linux does not say.
///
/// It runs only after decoding has failed, does not recurse, and quotes nothing from the text.
struct JSONSyntax {
  /// Foundation's own limit.
  private static let maxDepth = 512

  private struct Fault: Error {
    var cause: String
  }

  private let bytes: [UInt8]
  private var position = 0
  /// The closing bracket of each array and object that is open.
  private var closers: [Unicode.Scalar] = []

  static func problem(in data: Data) -> DecodingProblem? {
    var syntax = JSONSyntax(bytes: Array(data))
    syntax.skipWhitespace()
    if syntax.next == nil { return DecodingProblem("was empty") }
    if syntax.next == "<" { return DecodingProblem("is not JSON: it looks like HTML or XML") }
    do {
      try syntax.readDocument()
      return nil
    } catch {
      if syntax.closers.count > maxDepth { return DecodingProblem(error.cause) }
      let cause = syntax.next == nil ? "it ends too soon" : syntax.knownMistake ?? error.cause
      return DecodingProblem("is not valid JSON at \(syntax.place): \(cause)")
    }
  }

  private var next: Unicode.Scalar? {
    position < bytes.count ? Unicode.Scalar(bytes[position]) : nil
  }

  /// Names what lenient writers put where JSON does not allow it.
  private var knownMistake: String? {
    func isNext(_ words: String...) -> Bool {
      words.contains { bytes[position...].starts(with: $0.utf8) }
    }
    if isNext("NaN", "Infinity") { return "JSON has no NaN or Infinity" }
    if isNext("//", "/*", "#") { return "JSON has no comments" }
    return isNext("```") ? "it has a Markdown code fence" : nil
  }

  private var place: String {
    var (line, column) = (1, 1)
    for index in 0..<position {
      if bytes[index] == 0x0D || (bytes[index] == 0x0A && (index == 0 || bytes[index - 1] != 0x0D))
      {
        (line, column) = (line + 1, 1)
      } else if bytes[index] != 0x0A, !UTF8.isContinuation(bytes[index]) {
        column += 1
      }
    }
    return line == 1 ? "column \(column)" : "line \(line), column \(column)"
  }

  private mutating func readDocument() throws(Fault) {
    repeat {
      if closers.last == "}" { try readKey() }
      skipWhitespace()
      if let closer: Unicode.Scalar = skip("[") ? "]" : skip("{") ? "}" : nil {
        closers.append(closer)
        if closers.count > Self.maxDepth {
          throw Fault(cause: "is nested deeper than \(Self.maxDepth) levels")
        }
        skipWhitespace()
        if next != closer { continue }
      } else {
        try readScalar()
      }
      try readToNextValue()
    } while !closers.isEmpty
    if next != nil { throw Fault(cause: "more follows the end of the value") }
  }

  private mutating func readToNextValue() throws(Fault) {
    skipWhitespace()
    while let closer = closers.last {
      let hasComma = skip(",")
      skipWhitespace()
      // Foundation accepts a trailing comma, so that is not what it failed on.
      guard skip(closer) else {
        if hasComma { return }
        throw Fault(cause: "expected a comma or \(closer)")
      }
      closers.removeLast()
      skipWhitespace()
    }
  }

  private mutating func readKey() throws(Fault) {
    guard skip("\"") else { throw Fault(cause: "expected a key in double quotes") }
    try readRestOfString()
    skipWhitespace()
    guard skip(":") else { throw Fault(cause: "expected a colon") }
  }

  private mutating func readScalar() throws(Fault) {
    if skip("\"") { return try readRestOfString() }
    if skip(word: "true") || skip(word: "false") || skip(word: "null") { return }
    let start = position
    _ = skip("-")
    var isValid = skip("0") ? !skipDigits() : skipDigits()
    if position == start { throw Fault(cause: "expected a value") }
    if isValid, skip(".") { isValid = skipDigits() }
    if isValid, skip("e") || skip("E") {
      _ = skip("+") || skip("-")
      isValid = skipDigits()
    }
    if !isValid { throw Fault(cause: "a number is malformed") }
  }

  private mutating func readRestOfString() throws(Fault) {
    while !skip("\"") {
      guard let scalar = next, scalar.value >= 0x20 else {
        throw Fault(cause: "a string holds a line break or another control character")
      }
      if skip("\\") {
        try readRestOfEscape()
      } else if scalar.isASCII {
        position += 1
      } else {
        let sequence = bytes[position...].prefix((~bytes[position]).leadingZeroBitCount)
        guard String(validating: sequence, as: UTF8.self) != nil else {
          throw Fault(cause: "a string is not UTF-8, and no charset that fits it is declared")
        }
        position += sequence.count
      }
    }
  }

  private mutating func readRestOfEscape() throws(Fault) {
    if "\"\\/bfnrt".unicodeScalars.contains(where: { skip($0) }) { return }
    guard skip("u"), let unit = codeUnit() else { throw Fault(cause: "an escape is malformed") }
    guard UTF16.isSurrogate(unit) else { return }
    guard UTF16.isLeadSurrogate(unit), skip(word: "\\u"), let trail = codeUnit(),
      UTF16.isTrailSurrogate(trail)
    else { throw Fault(cause: "an escape is half of a surrogate pair") }
  }

  private mutating func codeUnit() -> UInt16? {
    let digits = bytes[position...].prefix(4).compactMap(ASCII.hexValue)
    guard digits.count == 4 else { return nil }
    position += 4
    return digits.reduce(0) { $0 << 4 | UInt16($1) }
  }

  private mutating func skip(_ scalar: Unicode.Scalar) -> Bool {
    guard next == scalar else { return false }
    position += 1
    return true
  }

  private mutating func skip(word: String) -> Bool {
    guard bytes[position...].starts(with: word.utf8) else { return false }
    position += word.utf8.count
    return true
  }

  private mutating func skipDigits() -> Bool {
    let start = position
    while position < bytes.count, ASCII.isDigit(bytes[position]) { position += 1 }
    return position > start
  }

  private mutating func skipWhitespace() {
    while position < bytes.count, ByteScanner.isWhitespace(bytes[position]) { position += 1 }
  }
}
