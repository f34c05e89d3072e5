#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Timestamps such as `2026-03-04T05:06:07Z` (RFC 3339, section 5.6).
package enum RFC3339 {
  /// The date in UTC, to the microsecond, with a fraction of 3 or 6 digits only if there is one.
  ///
  /// Nil for a date that is not finite or is outside the years 0 to 9999.
  package static func string(from date: Date) -> String? {
    let interval = date.timeIntervalSinceReferenceDate
    guard interval.isFinite else { return nil }
    var seconds = interval.rounded(.down)
    var microseconds = Int(((interval - seconds) * 1e6).rounded())
    if microseconds == 1_000_000 { (seconds, microseconds) = (seconds + 1, 0) }
    guard let time = CivilTime(Date(timeIntervalSinceReferenceDate: seconds)) else { return nil }

    var text: [UInt8] = []
    text.reserveCapacity(27)
    func write(_ separator: Unicode.Scalar?, _ value: Int, digits: Int) {
      if let separator { text.append(UInt8(ascii: separator)) }
      text.append(contentsOf: repeatElement(UInt8(ascii: "0"), count: digits))
      var (rest, index) = (value, text.count - 1)
      while rest > 0 {
        text[index] += UInt8(rest % 10)
        (rest, index) = (rest / 10, index - 1)
      }
    }
    write(nil, time.year, digits: 4)
    write("-", time.month, digits: 2)
    write("-", time.day, digits: 2)
    write("T", time.hour, digits: 2)
    write(":", time.minute, digits: 2)
    write(":", time.second, digits: 2)
    if microseconds % 1000 != 0 {
      write(".", microseconds, digits: 6)
    } else if microseconds != 0 {
      write(".", microseconds / 1000, digits: 3)
    }
    text.append(UInt8(ascii: "Z"))
    return String(decoding: text, as: UTF8.self)
  }

  /// Reads a timestamp, also with a space for the `T` or an offset without its colon.
  ///
  /// Text with no time or no offset names no instant, and gives nil.
  package static func date(from text: String) -> Date? {
    var scanner = ByteScanner(text.utf8)
    guard let year = scanner.number(digits: 4), scanner.skip("-"),
      let month = scanner.number(digits: 2), scanner.skip("-"),
      let day = scanner.number(digits: 2),
      scanner.skip("T") || scanner.skip("t") || scanner.skip(" "),
      let hour = scanner.number(digits: 2), scanner.skip(":"),
      let minute = scanner.number(digits: 2), scanner.skip(":"),
      let second = scanner.number(digits: 2),
      let fraction = fraction(&scanner), let offset = offset(&scanner), scanner.isAtEnd,
      let local = CivilTime(
        year: year, month: month, day: day, hour: hour, minute: minute, second: second
      ).secondsSinceReferenceDate
    else { return nil }
    let seconds = local - Int64(offset)
    // A leap second can only end a day in UTC.
    if second == 60, seconds % 86_400 != 0 { return nil }
    // Rounding must not carry the popular "never", 9999-12-31T23:59:59.9999999Z, into year 10000.
    let interval = min(Double(seconds) + fraction, Double(seconds + 1).nextDown)
    return Date(timeIntervalSinceReferenceDate: interval)
  }

  private static func fraction(_ scanner: inout ByteScanner) -> Double? {
    guard scanner.skip(".") else { return 0 }
    let digits = scanner.take(while: ASCII.isDigit)
    guard !digits.isEmpty else { return nil }
    var (numerator, denominator) = (0.0, 1.0)
    for digit in digits.prefix(15) {
      numerator = numerator * 10 + Double(digit - UInt8(ascii: "0"))
      denominator *= 10
    }
    return numerator / denominator
  }

  /// Seconds east of UTC.
  private static func offset(_ scanner: inout ByteScanner) -> Int? {
    if scanner.skip("Z") || scanner.skip("z") { return 0 }
    let isWest = scanner.skip("-")
    guard isWest || scanner.skip("+"), let hours = scanner.number(digits: 2) else { return nil }
    _ = scanner.skip(":")
    guard let minutes = scanner.number(digits: 2), hours < 24, minutes < 60 else { return nil }
    return (hours * 3600 + minutes * 60) * (isWest ? -1 : 1)
  }
}
