#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The `Retry-After` header (RFC 9110 §10.2.3), and the fractions that servers also send.
package enum RetryAfter {
  /// The wait that the server asks for, or nil if it asks for none that can be read.
  package static func wait(in headers: RawHeaders, now: Date) -> Duration? {
    guard let text = headers.values(for: .retryAfter).first else { return nil }
    var seconds: Double?
    if text.utf8.allSatisfy({ ASCII.isDigit($0) || $0 == UInt8(ascii: ".") }) {
      seconds = Double(text)
    } else if let date = HTTPDate.date(from: text, now: now) {
      // Counted on the server's clock where it gives one, since ours may differ.
      let serverNow = headers["Date"].flatMap { HTTPDate.date(from: $0, now: now) }
      seconds = date.timeIntervalSince(serverNow ?? now)
    }
    return seconds.map { .seconds(min(max($0, 0), 1e10)) }
  }
}
