// Sends the app's agent traffic to the fixture, and shows the observer each run's events as they pass.

/**
 * @param {Check.Config} config
 * @param {AguiFixture.Observer} observer
 * @param {() => void} stirred Called whenever agent traffic moves.
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function redirectTraffic({ server, target, patterns }, observer, stirred) {
  /** @type {Check.Traffic} */
  const traffic = { runs: 0, openRuns: 0, openOthers: 0, dropped: 0, refused: 0, asking: false };
  const nativeFetch = globalThis.fetch.bind(globalThis);

  // A checkpoint lasts until the next event. What the user does at a gate behind it must not count against it.
  /** @type {Set<AguiFixture.Stream>} */
  const playing = new Set();
  function endCheckpoints() {
    for (const stream of playing) stream.event({});
  }
  addEventListener("click", endCheckpoints, true);
  addEventListener("input", endCheckpoints, true);

  /** @param {unknown} text */
  function parse(text) {
    try {
      return JSON.parse(String(text));
    } catch {}
  }

  /** @param {any} body */
  const isRunInput = (body) => body?.runId !== undefined && body.messages !== undefined;

  /** Where an agent request goes instead. @param {string} method @param {string} address @param {unknown} text */
  function redirect(method, address, text) {
    const url = new URL(address, document.baseURI);
    const place = url.origin + url.pathname;
    if (place.startsWith(`${server}/`) && !place.includes("/agent-ui-debug-fixture/")) return;
    const body = parse(text);
    const envelope = new RegExp(patterns.envelope).test(body?.method);
    const match = place.match(patterns.url) ?? (method === "POST" ? place.match(patterns.route) : null);
    if (!match && !envelope && !isRunInput(body)) return;
    const below = match?.[1] ?? "";
    const input = envelope ? body.body : body;
    const asksRun = envelope ? body.method === "agent/run" : method === "POST" && /^$|\/run$/.test(below);
    const suggests = input?.forwardedProps?.toolChoice?.function?.name === "copilotkitSuggest";
    return { url: target + below, isRun: asksRun && !suggests };
  }

  /** Follows one request, and reads the server-sent events of a run. @param {boolean} isRun */
  function follow(isRun) {
    const stream = isRun ? observer.stream("wire") : undefined;
    const counter = isRun ? "openRuns" : "openOthers";
    let [rest, ended, asked] = ["", false, false];
    traffic.runs += Number(isRun);
    traffic[counter]++;
    stirred();
    return {
      status(/** @type {number} */ status) {
        if (isRun && status >= 400) traffic.refused = status;
      },
      text(/** @type {string} */ text) {
        stirred();
        if (!stream) return;
        const frames = (rest + text).split(/\r?\n\r?\n/);
        rest = frames.pop() ?? "";
        for (const frame of frames) {
          const lines = frame.split(/\r?\n/).filter((line) => line.startsWith("data:"));
          if (!lines.length) continue;
          const event = parse(lines.map((line) => line.slice(5)).join("\n"));
          asked ||= event?.metadata?.fixture?.kind === "approval_required";
          traffic.asking ||= asked;
          playing.add(stream);
          stream.event(event);
        }
      },
      end() {
        if (ended) return;
        ended = true;
        traffic[counter]--;
        if (stream) {
          traffic.asking = asked;
          playing.delete(stream);
          stream.end();
        }
        stirred();
      },
    };
  }

  /**
   * The same bytes and the same ending, each chunk seen by the observer before the app.
   * @param {ReadableStream<Uint8Array>} body @param {ReturnType<typeof follow>} follower
   */
  function tap(body, follower) {
    const [reader, decoder] = [body.getReader(), new TextDecoder()];
    /** @type {Promise<ReadableStreamReadResult<Uint8Array>>[]} */
    const reads = [];
    // It reads ahead, so that a stream ends for the observer even when the app stops reading.
    function readAhead() {
      const read = reader.read().then((result) => {
        if (result.done) follower.end();
        else {
          follower.text(decoder.decode(result.value, { stream: true }));
          readAhead();
        }
        return result;
      });
      read.catch(follower.end);
      reads.push(read);
    }
    readAhead();
    /** @type {UnderlyingDefaultSource<Uint8Array>} */
    const source = {
      async pull(controller) {
        const result = await reads.shift();
        if (result?.value) controller.enqueue(result.value);
        else controller.close();
      },
      cancel: (reason) => reader.cancel(reason),
    };
    return new ReadableStream(source, { highWaterMark: 0 });
  }

  globalThis.fetch = async (resource, options) => {
    const request = new Request(resource, options);
    const { method, headers, signal } = request;
    const body = method === "POST" ? await request.clone().text() : undefined;
    const to = redirect(method, request.url, body);
    if (!to) return nativeFetch(request);
    const follower = follow(to.isRun);
    // The app's credentials are for its own backend.
    const sent = [...headers].filter(([name]) => name === "accept" || name === "content-type");
    const reply = await nativeFetch(to.url, { method, body, signal, headers: sent }).catch((error) => {
      follower.end();
      throw error;
    });
    follower.status(reply.status);
    if (reply.body && ![204, 205, 304].includes(reply.status))
      return new Response(tap(reply.body, follower), reply);
    follower.end();
    return reply;
  };

  globalThis.XMLHttpRequest = class extends XMLHttpRequest {
    #opened = { method: "", url: "", async: true };
    /** @type {ReturnType<typeof follow> | undefined} */
    #follower;
    #seen = 0;

    constructor() {
      super();
      // Added first, so that the observer sees each event before the app does.
      this.addEventListener("readystatechange", () => {
        if (!this.#follower || this.readyState < this.LOADING) return;
        const text = ["", "text"].includes(this.responseType) ? this.responseText : "";
        this.#follower.status(this.status);
        this.#follower.text(text.slice(this.#seen));
        this.#seen = text.length;
        if (this.readyState === this.DONE) this.#follower.end();
      });
    }

    /** @param {string} method @param {string | URL} url @param {[boolean?, string?, string?]} rest */
    open(method, url, ...rest) {
      this.#follower?.end();
      [this.#follower, this.#seen] = [undefined, 0];
      this.#opened = { method: method.toUpperCase(), url: String(url), async: rest[0] ?? true };
      super.open(method, url, this.#opened.async, rest[1], rest[2]);
    }

    /** @param {Document | XMLHttpRequestBodyInit | null} [body] */
    send(body) {
      const { method, url, async } = this.#opened;
      const to = redirect(method, url, body);
      if (to) {
        // Opening again drops the app's headers.
        super.open(method, to.url, async);
        this.#follower = follow(to.isRun);
      }
      super.send(body);
    }
  };

  const sendFrame = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    if (typeof data === "string" && data.includes('"runId"') && data.includes('"messages"'))
      traffic.dropped++;
    else sendFrame.call(this, data);
  };

  return traffic;
}
