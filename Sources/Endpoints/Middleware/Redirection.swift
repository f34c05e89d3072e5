#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The rules for going where a server points: a redirect, or a next-page link.
enum Redirection {
  /// The headers that describe a body, and so go with it and without it.
  private static let bodyHeaders: [HeaderName] = [
    .contentType, .contentEncoding, .contentLength, .contentRange, .contentDisposition,
    "Content-Language", "Content-Location", "Content-MD5", "Content-Digest",
  ]

  /// The request that a response redirects to, or nil if the response is the answer.
  ///
  /// The result is not yet stripped for another origin.
  static func request(
    following head: ResponseHead, after request: RawRequest, sentTo address: Address, count: Int
  )
    throws(TransportError) -> RawRequest?
  {
    guard let limit = (request.options.redirects ?? .follow).limit,
      let location = head.redirectLocation
    else { return nil }
    guard count < limit else {
      throw TransportError(
        .redirectRefused,
        "the server redirected more than \(limit) times. Raise the limit with the redirects option."
      )
    }
    var next = request
    next.address = try resolve(location, against: address, as: "redirect")
    if head.status == 303 || head.status < 303 && request.method == .post {
      if request.method != .head { next.method = .get }
      next.body = nil
      next.headers.removeAll { bodyHeaders.contains($0.name) }
    } else if request.body?.isReplayable == false {
      throw TransportError(
        .bodyNotReplayable,
        "the server redirected with \(head.status), but the body is a stream that can be sent once. "
          + "Use RawBody.replayableStream or a file, or call the final URL.")
    }
    return next
  }

  static func resolve(_ reference: String, against base: Address, as role: String)
    throws(TransportError) -> Address
  {
    guard let address = base.resolving(reference) else {
      throw TransportError(.redirectRefused, "the \(role) was refused: it is no URL.")
    }
    if let problem = address.problem {
      throw TransportError(.redirectRefused, "the \(role) was refused: \(problem)")
    }
    if base.scheme == "https", address.scheme == "http" {
      throw TransportError(
        .redirectRefused,
        "the \(role) to \(address.redacted) was refused: it goes from https to http.")
    }
    return address
  }

  /// Removes all that another origin must not see. Any header may be a secret, so this keeps a list.
  static func strip(_ request: inout RawRequest) {
    let (credentials, hasBody) = (request.credentials, request.body != nil)
    request.headers.removeAll { name, _ in
      let lowercased = name.name.lowercased()
      let travels =
        lowercased.hasPrefix("accept") || lowercased.hasPrefix("if-") || name == .userAgent
        || name == .range || hasBody && bodyHeaders.contains(name)
      return !travels || credentials.headers.contains(name)
    }
    // Servers often copy the request's query into the URL that they point to.
    for pair in credentials.queryPairs {
      let secret = URLQueryItem(pair: pair)
      if request.address.queryPairs.contains(where: { URLQueryItem(pair: $0) == secret }) {
        request.address.queryPairs.removeAll { URLQueryItem(pair: $0) == secret }
      }
    }
    request.credentials = RawRequest.Credentials()
  }

  /// Puts back the query credentials of `redirected` that a same-origin redirect's URL left out.
  static func restoreQueryCredentials(_ request: inout RawRequest, from redirected: RawRequest) {
    let present = request.queryItems.map(\.name)
    // The list may also hold one from a page's link, which the authenticator has since replaced.
    let credentials = request.credentials.queryPairs.map(URLQueryItem.init(pair:))
    let missing = redirected.address.queryPairs.filter {
      let item = URLQueryItem(pair: $0)
      return credentials.contains(item) && !present.contains(item.name)
    }
    if !missing.isEmpty { request.address.queryPairs += missing }
  }
}
