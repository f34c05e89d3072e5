/// Reduces a document to tags and text, with the same lines, before `XMLParser` sees it.
///
/// The parser never meets a document type, so it cannot be made to load or expand anything, on any
/// platform. On Linux it also crashes on `<?name?>`, fails on a long CDATA section, keeps CRLF
/// inside one, and takes quadratic time over an element's attributes.
struct XMLPreprocessor {
  private typealias Bytes = ArraySlice<UInt8>

  private static let maxAttributes = 1024
  private static let maxEntityDepth = 16
  private static let maxExpansion = 1 << 20

  private var output: [UInt8] = []
  /// The text of each internal entity, and nil for each external one.
  private var entities: [Bytes: Bytes?] = [:]
  private var expansion = 0
  private var depth = 0
  private var isInProlog = true

  static func simplify(_ utf8: [UInt8]) throws -> [UInt8] {
    var preprocessor = XMLPreprocessor()
    preprocessor.output.reserveCapacity(utf8.count)
    try preprocessor.content(normalizingLineEnds(utf8)[...], entityDepth: 0)
    if preprocessor.isInProlog { throw DecodingError.malformedXML("it has no root element") }
    if preprocessor.depth > 0 { throw preprocessor.cutShort("an element") }
    return preprocessor.output
  }

  private static func normalizingLineEnds(_ bytes: [UInt8]) -> [UInt8] {
    guard bytes.contains(0x0D) else { return bytes }
    var previous: UInt8 = 0
    return bytes.compactMap { byte in
      defer { previous = byte }
      return byte == 0x0D ? 0x0A : byte == 0x0A && previous == 0x0D ? nil : byte
    }
  }

  // MARK: Content

  private mutating func content(_ input: Bytes, entityDepth: Int) throws {
    var rest = input
    while true {
      let text = rest.take { $0 != UInt8(ascii: "<") && $0 != UInt8(ascii: "&") }
      if depth == 0, !text.allSatisfy(XMLSyntax.isSpace) || rest.first == UInt8(ascii: "&") {
        output += text.prefix(while: XMLSyntax.isSpace)
        throw fault(
          isInProlog ? "it starts with text, so it is not XML" : "text follows the root element")
      }
      output += text
      if rest.isEmpty { return }
      if rest.first == UInt8(ascii: "&") {
        if let text = try reference(&rest, entityDepth: entityDepth) {
          try content(text, entityDepth: entityDepth + 1)
        }
      } else if let skipped = try commentOrInstruction(&rest) {
        blank(skipped)
      } else if depth > 0, rest.skip("<![CDATA[") {
        guard let text = rest.take(through: "]]>") else { throw cutShort("a CDATA section") }
        append(text, escaping: "<>&]")
      } else if isInProlog, rest.skip("<!DOCTYPE") || rest.skip("<!doctype") {
        let start = rest
        try documentType(&rest)
        blank(start[..<rest.startIndex])
      } else {
        try tag(&rest, entityDepth: entityDepth)
      }
    }
  }

  private func commentOrInstruction(_ rest: inout Bytes) throws -> Bytes? {
    if rest.skip("<?") {
      guard let text = rest.take(through: "?>") else { throw cutShort("a <? ?> instruction") }
      return text
    }
    guard rest.skip("<!--") else { return nil }
    guard let text = rest.take(through: "--"), !rest.isEmpty else { throw cutShort("a comment") }
    guard rest.skip(">") else { throw fault("a comment contains two hyphens") }
    return text
  }

  private mutating func tag(_ rest: inout Bytes, entityDepth: Int) throws {
    if rest.starts(with: "<!".utf8) { throw fault("a <! declaration is cut short or misplaced") }
    let isEnd = rest.starts(with: "</".utf8)
    if depth == 0, !isInProlog { throw fault("a tag follows the root element") }
    isInProlog = false
    for _ in 0...Self.maxAttributes {
      output += rest.take { $0 != UInt8(ascii: ">") && !$0.isQuote }
      guard let delimiter = rest.popFirst() else { throw cutShort("a tag") }
      if !delimiter.isQuote {
        if !isEnd, depth == XMLSyntax.maxDepth {
          throw fault("elements are nested more than \(XMLSyntax.maxDepth) deep")
        }
        depth += isEnd ? -1 : output.last == UInt8(ascii: "/") ? 0 : 1
        output.append(delimiter)
        return
      }
      let value = rest.take { $0 != delimiter }
      guard rest.popFirst() != nil else { throw cutShort("an attribute") }
      output.append(delimiter)
      try attributeValue(value, entityDepth: entityDepth)
      output.append(delimiter)
    }
    throw fault("an element has more than \(Self.maxAttributes) attributes")
  }

  private mutating func attributeValue(_ input: Bytes, entityDepth: Int) throws {
    var rest = input
    while true {
      append(rest.take { $0 != UInt8(ascii: "&") }, escaping: "\"'")
      if rest.isEmpty { return }
      if let text = try reference(&rest, entityDepth: entityDepth) {
        try attributeValue(text, entityDepth: entityDepth + 1)
      }
    }
  }

  /// Returns the text of a declared entity. Copies a reference that the parser knows by itself.
  private mutating func reference(_ rest: inout Bytes, entityDepth: Int) throws -> Bytes? {
    let start = rest
    rest = rest.dropFirst()
    let name = rest.take { $0.isInName || $0 == UInt8(ascii: "#") }
    guard rest.skip(";") else { throw fault("an & starts no entity; in text it is written &amp;") }
    if name.first == UInt8(ascii: "#")
      || ["amp", "lt", "gt", "quot", "apos"].contains(where: { name.elementsEqual($0.utf8) })
    {
      output += start[..<rest.startIndex]
      return nil
    }
    guard let declared = entities[name] else {
      throw fault("an entity is not declared; XML has only amp, lt, gt, quot and apos built in")
    }
    guard let text = declared else { throw fault("it uses an external entity, which is refused") }
    expansion += text.count
    guard expansion <= Self.maxExpansion, entityDepth < Self.maxEntityDepth else {
      throw fault("its entities expand to more than 1 MiB or \(Self.maxEntityDepth) levels")
    }
    return text
  }

  // MARK: Document type

  private mutating func documentType(_ rest: inout Bytes) throws {
    _ = try words(&rest)
    if rest.skip("[") {
      while true {
        _ = rest.take(while: XMLSyntax.isSpace)
        if rest.skip("]") { break }
        if try commentOrInstruction(&rest) == nil { try declaration(&rest) }
      }
      _ = rest.take(while: XMLSyntax.isSpace)
    }
    guard rest.skip(">") else { throw fault("the document type is not closed") }
  }

  private mutating func declaration(_ rest: inout Bytes) throws {
    guard rest.skip("<!") else {
      throw fault("the document type is damaged, or uses a parameter entity, which is refused")
    }
    let words = try words(&rest)
    guard rest.skip(">"), words.count >= 2 else { throw fault("the document type is damaged") }
    if words[0].elementsEqual("ATTLIST".utf8), words.contains(where: { $0.first?.isQuote == true })
    {
      throw fault("the document type gives attributes default values, which is not supported")
    }
    guard words[0].elementsEqual("ENTITY".utf8), words.count >= 3, entities[words[1]] == nil
    else { return }
    let isInternal = words[2].first?.isQuote == true
    let text = isInternal ? try resolvingCharacters(words[2].dropFirst().dropLast()) : nil
    entities[words[1]] = .some(text)
  }

  /// The words and quoted strings up to the next `>` or `[`.
  private func words(_ rest: inout Bytes) throws -> [Bytes] {
    var words: [Bytes] = []
    while true {
      _ = rest.take(while: XMLSyntax.isSpace)
      let start = rest
      guard let first = rest.first else { throw cutShort("the document type") }
      if ">[".utf8.contains(first) { return words }
      rest = rest.dropFirst()
      if first.isQuote {
        _ = rest.take { $0 != first }
        rest = rest.dropFirst()
      } else {
        _ = rest.take(while: \.isInName)
      }
      words.append(start[..<rest.startIndex])
    }
  }

  /// Character references are replaced when an entity is declared (XML 1.0, section 4.5).
  private func resolvingCharacters(_ input: Bytes) throws -> Bytes {
    var rest = input
    var text: Bytes = []
    while let plain = rest.take(through: "&#") {
      let radix = rest.skip("x") ? 16 : 10
      guard let digits = rest.take(through: ";"),
        let number = UInt32(String(decoding: digits, as: UTF8.self), radix: radix),
        let scalar = Unicode.Scalar(number)
      else { throw fault("an entity has an invalid character reference") }
      text += plain
      text += String(scalar).utf8
    }
    return text + rest
  }

  // MARK: Output

  private mutating func append(_ text: Bytes, escaping special: String) {
    let special = Array(special.utf8)
    for byte in text {
      if special.contains(byte) { output += "&#\(byte);".utf8 } else { output.append(byte) }
    }
  }

  /// Stands in for markup that carries no data, and keeps the line numbers of what follows.
  private mutating func blank(_ skipped: Bytes) {
    output += "<!-- ".utf8
    output += skipped.filter { $0 == 0x0A }
    output += "-->".utf8
  }

  private func fault(_ reason: String) -> DecodingError {
    .malformedXML(reason, line: 1 + output.count { $0 == 0x0A })
  }

  private func cutShort(_ what: String) -> DecodingError {
    fault("it ends inside \(what), so it is cut short or lacks a closing mark")
  }
}

extension UInt8 {
  fileprivate var isQuote: Bool { self == UInt8(ascii: "\"") || self == UInt8(ascii: "'") }

  fileprivate var isInName: Bool {
    switch self {
    case 0x2D, 0x2E, 0x30...0x3A, 0x41...0x5A, 0x5F, 0x61...0x7A, 0x80...: true
    default: false
    }
  }
}

extension ArraySlice<UInt8> {
  fileprivate mutating func take(while isIncluded: (UInt8) -> Bool) -> Self {
    let taken = prefix(while: isIncluded)
    self = self[taken.endIndex...]
    return taken
  }

  /// Returns what precedes `mark` and moves past both, or returns nil and stays.
  fileprivate mutating func take(through mark: String) -> Self? {
    let mark = Array(mark.utf8)
    guard let end = indices.first(where: { self[$0] == mark[0] && self[$0...].starts(with: mark) })
    else { return nil }
    defer { self = self[(end + mark.count)...] }
    return self[..<end]
  }

  fileprivate mutating func skip(_ mark: String) -> Bool {
    guard starts(with: mark.utf8) else { return false }
    self = dropFirst(mark.utf8.count)
    return true
  }
}
