import Endpoints

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// One spelling for all JSON texts that have the same value.
struct CanonicalJSON: Decodable {
  private let text: String

  /// Nil unless the data is JSON lines or a JSON object or array.
  static func bytes(of data: Data) -> [UInt8]? {
    guard let first = data.first(where: { $0 > 0x20 }), "{[".utf8.contains(first) else {
      return nil
    }
    func text(_ data: Data) -> String? {
      try? JSONDecoder().decodeBody(Self.self, from: data, head: ResponseHead(status: 200)).text
    }
    if let whole = text(data) { return Array(whole.utf8) }
    var bytes: [UInt8] = []
    for line in data.split(separator: 0x0A) {
      guard let line = text(line) else { return nil }
      bytes += (line + "\n").utf8
    }
    return bytes
  }

  init(from decoder: any Decoder) throws {
    let value = try decoder.singleValueContainer()
    if value.decodeNil() {
      text = "null"
    } else if let string = try? value.decode(String.self) {
      text = Self.quoted(string)
    } else if let number = try? value.decode(Decimal.self) {
      // Quoted, so that a placeholder can stand for it. No string keeps a bare `#`.
      text = "\"#\(number)\""
    } else if let flag = try? value.decode(Bool.self) {
      text = flag.description
    } else if (try? decoder.unkeyedContainer()) != nil {
      text = "[" + (try value.decode([Self].self)).map(\.text).joined(separator: ",") + "]"
    } else {
      let members = try value.decode([String: Self].self).map { Self.quoted($0) + ":" + $1.text }
      text = "{" + members.sorted().joined(separator: ",") + "}"
    }
  }

  /// Escaped as in a URL, so that no character inside a string can be taken for structure.
  private static func quoted(_ string: String) -> String {
    "\"" + PercentEncoding.component(string) + "\""
  }
}
