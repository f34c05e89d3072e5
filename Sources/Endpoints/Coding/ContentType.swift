/// A media type, parsed as the WHATWG MIME Sniffing standard says (section 4.4).
package struct ContentType: Equatable, Sendable {
  /// The type and subtype in lower case, such as `text/html`.
  package var essence: String

  /// The well-formed parameters, by lower-case name. Of a repeated name, the first counts.
  package var parameters: [String: String] = [:]

  /// The `charset` parameter, as it was spelt.
  package var charset: String? { parameters["charset"] }

  package init?(parsing text: String) {
    var scanner = ByteScanner(ByteScanner.droppingTrailingWhitespace(ArraySlice(text.utf8)))
    scanner.skipWhitespace()
    let type = scanner.take(until: "/")
    guard Self.isToken(type), scanner.skip("/") else { return nil }
    let subtype = ByteScanner.droppingTrailingWhitespace(scanner.take(until: ";"))
    guard Self.isToken(subtype) else { return nil }
    essence = ByteScanner.lowercased(type) + "/" + ByteScanner.lowercased(subtype)

    while scanner.skip(";") {
      scanner.skipWhitespace()
      let name = scanner.take(until: ";=")
      guard scanner.skip("=") else { continue }
      let quoted = scanner.quotedString()
      let bare = ByteScanner.droppingTrailingWhitespace(scanner.take(until: ";"))
      guard Self.isToken(name), quoted != nil || !bare.isEmpty else { continue }
      let key = ByteScanner.lowercased(name)
      let value = String(decoding: quoted ?? Array(bare), as: UTF8.self)
      if parameters[key] == nil, value.unicodeScalars.allSatisfy(Self.isQuotable) {
        parameters[key] = value
      }
    }
  }

  private static func isToken(_ bytes: ArraySlice<UInt8>) -> Bool {
    !bytes.isEmpty && bytes.allSatisfy(ByteSet.token.contains)
  }

  private static func isQuotable(_ scalar: Unicode.Scalar) -> Bool {
    scalar == "\t" || (scalar.value >= 0x20 && scalar.value <= 0xFF && scalar.value != 0x7F)
  }
}
