/// A response type that reads its body as it arrives.
///
/// An endpoint with such a ``Endpoint/Response`` returns at the head, once the status has been
/// checked. ``ResponseBytes``, ``EventStream`` and ``JSONLines`` conform; so can your own framing.
public protocol StreamedResponse: Sendable {
  /// The `Accept` header to send, unless the request has its own.
  static var acceptedContentType: String { get }

  /// Takes a response whose body can be read once, and the endpoint's response decoder.
  init(_ response: RawResponse, decoder: any BodyDecoding) throws
}
