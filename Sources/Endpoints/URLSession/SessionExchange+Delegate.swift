#if URLSession || canImport(Darwin)
  import Foundation
  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif

  extension SessionExchange: URLSessionDataDelegate {
    func urlSession(
      _ session: URLSession, task: URLSessionTask, didSendBodyData bytesSent: Int64,
      totalBytesSent: Int64, totalBytesExpectedToSend: Int64
    ) {
      listener?.task(task, sent: bytesSent, total: totalBytesSent, of: totalBytesExpectedToSend)
      sent(total: totalBytesSent)
    }

    func urlSession(
      _ session: URLSession, dataTask: URLSessionDataTask, didReceive response: URLResponse,
      completionHandler: @escaping @Sendable (URLSession.ResponseDisposition) -> Void
    ) {
      listener?.task(dataTask, received: response)
      received(response)
      completionHandler(.allow)
    }

    func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
      listener?.task(dataTask, received: data)
      received(data)
    }

    func urlSession(
      _ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?
    ) {
      listener?.task(task, endedWith: error)
      taskCompleted()
      ended(with: task.response, error: error)
    }

    func urlSession(
      _ session: URLSession, task: URLSessionTask,
      willPerformHTTPRedirection response: HTTPURLResponse, newRequest request: URLRequest,
      completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) {
      // FoundationNetworking traps if a task is both answered and cancelled. It asks only when the
      // whole body is in, so an answered task has nothing left to cancel.
      if !SessionPlatform.usesLibcurl || releaseTask() { completionHandler(nil) }
    }

    #if canImport(FoundationNetworking)
      func urlSession(
        _ session: URLSession, task: URLSessionTask,
        needNewBodyStream completionHandler: @escaping @Sendable (InputStream?) -> Void
      ) {
        completionHandler(restartBody())
      }

      /// A challenge comes after the whole 401, and any answer but a cancellation hangs or resends.
      func urlSession(
        _ session: URLSession, task: URLSessionTask,
        didReceive challenge: URLAuthenticationChallenge,
        completionHandler:
          @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
      ) {
        ended(with: task.response, error: nil)
      }
    #else
      func urlSession(
        _ session: URLSession, task: URLSessionTask,
        didFinishCollecting metrics: URLSessionTaskMetrics
      ) {
        listener?.task(task, collected: metrics)
        guard let last = metrics.transactionMetrics.last else { return }
        func time(_ start: Date?, _ end: Date?) -> Duration {
          guard let start, let end else { return .zero }
          return .seconds(end.timeIntervalSince(start))
        }
        collected(
          TransferTimings(
            nameLookup: time(last.domainLookupStartDate, last.domainLookupEndDate),
            connect: time(
              last.connectStartDate, last.secureConnectionStartDate ?? last.connectEndDate),
            tlsHandshake: time(last.secureConnectionStartDate, last.secureConnectionEndDate),
            firstByte: time(last.fetchStartDate, last.responseStartDate),
            reusedConnection: last.isReusedConnection))
      }
    #endif
  }
#endif
