import Endpoints

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What makes two requests the same, once their secrets and accidents of spelling are gone.
struct RequestFingerprint: Hashable, Sendable {
  private let method: String
  private let origin: String
  private let path: [UInt8]
  private let query: [String: [[UInt8]]]
  private let range: String?
  /// Nil if it is not known.
  private let body: [UInt8]?

  init(_ request: RecordedRequest, redactor: Redactor) {
    var redactor = redactor
    let request = redactor.redactNames(in: request)
    let address = Address(request.url)
    method = request.method
    origin = "\(address.scheme)://\(address.hostAndPort.host.lowercased()):\(address.port)"
    var path: [UInt8] = []
    PercentEncoding.appendLiteral(address.path, to: &path)
    self.path = path
    // A credential may be absent altogether when the tests run offline.
    let scanner = redactor.scanner
    let fields = address.queryPairs.map(HAREntry.Field.init(pair:)).filter {
      !scanner.isListed($0.name) && !scanner.queryNames.contains($0.name.lowercased())
    }
    query = Dictionary(grouping: fields, by: \.name).mapValues {
      $0.map { Array(($0.value ?? "").utf8) }
    }
    range = request.headers[.range]
    body =
      request.isPartial
      ? nil : Self.normalized(request.body ?? Data(), type: request.headers[.contentType])
  }

  /// How this recorded request differs from one for the same method and path, by name only. Empty
  /// for a match, and nil for another method or path.
  func differences(from live: RequestFingerprint, ignoring queryNames: [String]) -> [String]? {
    guard method == live.method, origin == live.origin, Self.matches(path, live.path) else {
      return nil
    }
    var differences = Set(query.keys).union(live.query.keys).subtracting(queryNames).sorted().filter
    {
      !(query[$0] ?? []).elementsEqual(live.query[$0] ?? [], by: Self.matchesValue)
    }.map { name in
      // An item with no value may be a bare token.
      let isBare = (query[name] ?? live.query[name])?.allSatisfy(\.isEmpty) == true
      return isBare ? "a query item" : "the query item \(Redaction.oneLine(name))"
    }
    if range != live.range { differences.append("the Range header") }
    if let body, !Self.matches(body, live.body ?? []) { differences.append("the body") }
    return differences
  }

  private static let placeholder = Array(Redaction.placeholder.utf8)

  /// A placeholder stands for whatever the live request has in that one segment or value.
  private static func matches(_ recorded: [UInt8], _ live: [UInt8]) -> Bool {
    if recorded == live || matchesUnderMasks(recorded, live) { return true }
    guard recorded.contains(placeholder) else { return false }
    let marks = Array("/&\"<>\n".utf8)
    func pieces(_ bytes: [UInt8]) -> [[UInt8]] {
      bytes.split(omittingEmptySubsequences: false, whereSeparator: marks.contains).map(Array.init)
    }
    return recorded.filter(marks.contains) == live.filter(marks.contains)
      && pieces(recorded).elementsEqual(pieces(live), by: matchesValue)
  }

  /// A run of masks that is long enough to have been a secret stands for any bytes of its length.
  private static func matchesUnderMasks(_ recorded: [UInt8], _ live: [UInt8]) -> Bool {
    guard recorded.count == live.count else { return false }
    var place = 0
    while place < recorded.count {
      let run = recorded[place...].prefix { $0 == EchoFilter.mask }
      let end = max(run.endIndex, place + 1)
      guard run.count >= EchoFilter.minLength || recorded[place..<end] == live[place..<end] else {
        return false
      }
      place = end
    }
    return true
  }

  private static func matchesValue(_ recorded: [UInt8], _ live: [UInt8]) -> Bool {
    let gaps = recorded.ranges(of: placeholder)
    guard let first = gaps.first, let last = gaps.last else { return recorded == live }
    let (start, end) = (recorded[..<first.lowerBound], recorded[last.upperBound...])
    return live.count >= start.count + end.count && live.starts(with: start)
      && live.suffix(end.count) == end
  }

  /// The order of a JSON object's keys changes from run to run, and a form's with its source.
  private static func normalized(_ body: Data, type: String?) -> [UInt8] {
    if type?.lowercased().contains("x-www-form-urlencoded") == true {
      let fields = body.split(separator: UInt8(ascii: "&"))
        .map { HAREntry.Field(pair: String(decoding: $0, as: UTF8.self)) }
      return PercentEncoding.form(
        fields.sorted { $0.name < $1.name }.map { ($0.name, $0.value ?? "") })
    }
    return CanonicalJSON.bytes(of: body) ?? Array(body)
  }
}
