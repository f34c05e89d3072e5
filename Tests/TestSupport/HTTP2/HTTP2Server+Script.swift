extension HTTP2Server {
  /// What the server does about a request. An array literal of scripts plays them in order.
  ///
  /// A script starts when the request's head arrives. The body stays unread, and the stream's window
  /// closed, until `process` or `discardBody`. Steps with no wait between them leave in one write.
  public struct Script: Sendable, ExpressibleByArrayLiteral {
    let steps: [[String]]

    private init(step: [String]) { steps = [step] }

    public init(arrayLiteral scripts: Script...) { steps = scripts.flatMap(\.steps) }

    // MARK: The request

    /// Reads the whole body, and records the request as processed.
    public static let process = Script(step: ["process"])

    /// Reads the whole body, but does not act on the request.
    public static let discardBody = Script(step: ["discard"])

    // MARK: The response

    /// Processes the request, and answers 200 with the text `ok`.
    public static let ok: Script = [.process, .answer("ok")]

    /// A whole response, with a `Content-Length` if `hasLength`.
    public static func answer(_ text: String, status: Int = 200, hasLength: Bool = true) -> Script {
      let headers = hasLength ? ["content-length": "\(text.utf8.count)"] : [:]
      return [.head(status, headers: headers), .text(text), .end]
    }

    /// Over HTTP/1.1 the body is chunked, unless `headers` has a length.
    public static func head(_ status: Int = 200, headers: [String: String] = [:]) -> Script {
      Script(step: ["head", "\(status)"] + headers.map { "\($0.key): \($0.value)" }.sorted())
    }

    public static func text(_ text: String) -> Script { Script(step: ["text", text]) }

    /// Sends `count` zero bytes, as fast as the client's window and socket take them.
    public static func zeros(_ count: Int) -> Script { Script(step: ["zeros", "\(count)"]) }

    /// Sends END_STREAM, or the last chunk.
    public static let end = Script(step: ["end"])

    // MARK: Faults

    /// Sends RST_STREAM. Over HTTP/1.1 it closes the connection.
    public static func reset(_ code: ErrorCode) -> Script {
      Script(step: ["reset", "\(code.rawValue)"])
    }

    /// Sends GOAWAY. Streams up to `last` are still served, and later ones are ignored. Over
    /// HTTP/1.1 it does nothing.
    public static func goAway(last: LastStream, code: ErrorCode = .noError) -> Script {
      Script(step: ["goAway", last.word, "\(code.rawValue)"])
    }

    /// Sends PING, which makes the client write. Over HTTP/1.1 it does nothing.
    public static let ping = Script(step: ["ping"])

    /// Does nothing until the test calls `HTTP2Server.open(_:)` with this name.
    public static func wait(for gate: String) -> Script { Script(step: ["wait", gate]) }

    /// Leaves this request as it is for ever. Over HTTP/2 the connection stays healthy.
    public static let hang = wait(for: "a gate that never opens")

    /// Sends nothing more on this connection and ignores what arrives, while TCP acknowledges it.
    public static let silence = Script(step: ["silence"])

    /// Sends TLS's close_notify, and leaves TCP open.
    public static let closeNotify = Script(step: ["closeNotify"])

    /// Closes TCP in good order. It sends no close_notify.
    public static let close = Script(step: ["close"])

    /// Aborts the connection with a TCP reset.
    public static let abort = Script(step: ["abort"])
  }

  /// The last stream that a GOAWAY says may have been processed.
  public struct LastStream: Sendable {
    fileprivate let word: String

    /// The stream that the script is answering.
    public static let this = LastStream(word: "this")
    /// The stream before that one, or 0.
    public static let previous = LastStream(word: "previous")

    public static func id(_ id: Int32) -> LastStream { LastStream(word: "\(id)") }
  }

  /// An error code of RFC 9113, section 7.
  public struct ErrorCode: Sendable {
    public let rawValue: UInt32

    public init(rawValue: UInt32) { self.rawValue = rawValue }

    public static let noError = ErrorCode(rawValue: 0)
    public static let internalError = ErrorCode(rawValue: 2)
    public static let refusedStream = ErrorCode(rawValue: 7)
    public static let cancel = ErrorCode(rawValue: 8)
    public static let http11Required = ErrorCode(rawValue: 13)
  }
}
