#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension LoopbackServer {
  /// A request as the server received it.
  public struct Request: Sendable {
    /// The method, or an empty string if what arrived was not HTTP.
    public internal(set) var method: String = ""

    /// The path and query exactly as sent, with their escapes.
    public internal(set) var target: String = ""

    /// The header lines in order, with names in the case that was sent and values trimmed.
    public internal(set) var headers: [(name: String, value: String)] = []

    /// The body without its chunked framing. Empty if the server keeps no bodies.
    public internal(set) var body: Data = Data()

    /// How many bytes of body arrived, whether or not they were kept.
    public internal(set) var bodyLength: Int64 = 0

    /// The exact bytes received, framing included. Only the head if the server keeps no bodies.
    public internal(set) var bytes: Data = Data()

    /// Which connection carried the request, counting from 0 in the order they were accepted.
    public let connection: Int

    /// The request's place among all that the server has received, counting from 0. It is assigned
    /// after `beforeBody` has run.
    public internal(set) var index: Int = 0

    /// False if the request was malformed, too large, cut short, or answered before its body.
    public internal(set) var isComplete: Bool = false

    /// The target up to any `?`, with its escapes.
    public var path: String {
      String(decoding: target.utf8.prefix { $0 != UInt8(ascii: "?") }, as: UTF8.self)
    }

    /// The target after the first `?`, with its escapes, or nil if there is none.
    public var query: String? {
      guard let mark = target.utf8.firstIndex(of: UInt8(ascii: "?")) else { return nil }
      return String(decoding: target.utf8[mark...].dropFirst(), as: UTF8.self)
    }

    /// The body read as UTF-8.
    public var text: String { String(decoding: body, as: UTF8.self) }

    /// The value of the first header line with this name, in any case.
    public func header(_ name: String) -> String? { headerValues(name).first }

    /// The values of all header lines with this name, in any case.
    public func headerValues(_ name: String) -> [String] {
      let wanted = name.lowercased()
      return headers.compactMap {
        $0.name.utf8.count == wanted.utf8.count && $0.name.lowercased() == wanted ? $0.value : nil
      }
    }
  }
}
