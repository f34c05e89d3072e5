#if os(Linux)
  import CCurl
  import Endpoints
  import Foundation
  import Testing
  @testable import EndpointsCurl

  struct CurlFailureTests {
    private enum Stage { case unsent, sent, inBody }

    @Test func eachCodeGetsItsKindAndCause() {
      let rows: [(CURLcode, detail: String, Stage, TransportError.Kind, cause: String)] = [
        (CURLE_COULDNT_RESOLVE_HOST, "", .unsent, .connectionFailed, "did not resolve"),
        (CURLE_COULDNT_CONNECT, "no route", .unsent, .connectionFailed, "no route"),
        (CURLE_COULDNT_CONNECT, "", .sent, .connectionLost, "ended before"),
        (CURLE_OPERATION_TIMEDOUT, "", .unsent, .timedOut, "connectTimeout"),
        (CURLE_OK, "", .sent, .connectionLost, "inside the response's headers"),
        (CURLE_RECV_ERROR, "tlsv13 alert certificate required", .sent, .tls, "clientCertificate"),
        (
          CURLE_RECV_ERROR, "Malformed encoding found in chunked-encoding", .inBody,
          .invalidResponse, "not valid"
        ),
        (CURLE_RECV_ERROR, "Too large response headers", .sent, .responseTooLarge, "cannot raise"),
        (CURLE_OUT_OF_MEMORY, "", .inBody, .responseTooLarge, "not being read"),
        (CURLE_OUT_OF_MEMORY, "", .unsent, .unsupported, "too large for libcurl"),
        (CURLE_UNSUPPORTED_PROTOCOL, "HTTP/0.9", .sent, .invalidResponse, "HTTP/0.9"),
        (CURLE_UNSUPPORTED_PROTOCOL, "https disabled", .unsent, .unsupported, "https disabled"),
        (CURLE_BAD_CONTENT_ENCODING, "line\nbreak", .inBody, .invalidResponse, "line\\nbreak"),
      ]
      for (code, detail, stage, kind, cause) in rows {
        let error = CurlFailure(code: code, detail: detail).transportError(
          in: CurlFailure.Context(
            authority: "api.example", wasSent: stage != .unsent, hasHead: stage == .inBody,
            maxHeaderBytes: 1 << 20, connectTimeout: .seconds(1)))
        #expect(error.kind == kind && error.message.contains(cause), "\(error)")
        #expect(error.mayHaveBeenSent == (stage != .unsent))
        #expect(
          String(describing: error.underlyingError).contains("libcurl error \(code.rawValue)"))
      }
    }
  }
#endif
