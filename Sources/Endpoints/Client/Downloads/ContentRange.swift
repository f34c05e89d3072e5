/// A `Content-Range` of the form `bytes first-last/total` (RFC 9110 §14.4).
struct ContentRange {
  let first: Int64
  let last: Int64
  let total: Int64

  init?(_ head: ResponseHead) {
    guard let text = head.headers[.contentRange]?.lowercased(), text.hasPrefix("bytes") else {
      return nil
    }
    let numbers = text.dropFirst(6).split { $0 == "-" || $0 == "/" }.map { Int64($0) }
    guard numbers.count == 3, let first = numbers[0], let last = numbers[1], let total = numbers[2],
      first <= last, last < total
    else { return nil }
    (self.first, self.last, self.total) = (first, last, total)
  }

  var reachesEnd: Bool { last == total - 1 }
}

extension ResponseHead {
  /// Whether the body may be less than the whole resource. Some servers send a part under a 200.
  var isPartial: Bool {
    status == 206
      || status == 200 && ContentRange(self).map { $0.first > 0 || !$0.reachesEnd } == true
  }
}
