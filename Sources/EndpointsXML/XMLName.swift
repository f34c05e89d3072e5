/// The name of an element or attribute, split at its colon.
struct XMLName: Hashable, CustomStringConvertible {
  var prefix: String?
  var local: String

  init(_ text: String) {
    if let colon = text.utf8.firstIndex(of: UInt8(ascii: ":")) {
      prefix = String(Substring(text.utf8[..<colon]))
      local = String(Substring(text.utf8[colon...].dropFirst()))
    } else {
      local = text
    }
  }

  var description: String { prefix.map { "\($0):\(local)" } ?? local }

  /// For an `xmlns` attribute, the prefix that it binds, which is empty for the default namespace.
  var declaredPrefix: String? {
    prefix == "xmlns" ? local : prefix == nil && local == "xmlns" ? "" : nil
  }
}
