#if os(Linux)
  import Endpoints
  import FoundationEssentials
  import Glibc

  /// The failures that the executor finds by itself.
  extension TransportError {
    static func systemRefused(_ action: String, code: Int32) -> TransportError {
      let advice =
        code == EMFILE || code == ENFILE
        ? " Raise the limit (ulimit -n), or lower maxRequestsPerHost or maxPooledConnections." : ""
      return TransportError(
        .connectionFailed, "cannot \(action): \(String(cString: strerror(code))).\(advice)",
        mayHaveBeenSent: false,
        underlyingError: POSIXErrorCode(rawValue: code).map { POSIXError($0) })
    }

    static func notResent(to authority: String) -> TransportError {
      TransportError(
        .connectionLost,
        "the connection to \(authority) closed with no answer. The server may have acted on the "
          + "request, so it was not sent again. If a repeat is safe, set idempotency.")
    }

    static func closedDuringUpload(by authority: String) -> TransportError {
      TransportError(
        .connectionLost, "\(authority) closed the connection before the request's body had ended.")
    }

    static func cannotRewind(for authority: String) -> TransportError {
      TransportError(
        .bodyNotReplayable,
        "the connection to \(authority) closed with no answer, and the body is a stream that cannot "
          + "be sent again. Use a file or replayableStream.")
    }
  }
#endif
