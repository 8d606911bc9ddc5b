// The calls between clients and the service. They are all that the two sides know of each other. Each call is
// a record from the Network's pools, which whoever gets it last returns.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "model/protocol/message.h"
#include "sim/time.h"

namespace pubsim {

class Link;
class Publishing;
class Receiver;
class Answerer;

using Code = absl::StatusCode;

// The forwarder that a router gave a client, which the client keeps and shows with each call (ARCH-2).
struct Assignment {
  int forwarder = -1;
};

struct PublishCall {
  std::vector<Message> messages;  // With one ordering key, or none (ORD-2).
  int64_t bytes = 0;
  bool fits_schema = true;
  int topic = 0;
  Time deadline = 0;
  uint64_t luck = 0;
  Link* link = nullptr;
  Assignment* assignment = nullptr;
  Publishing* caller = nullptr;  // None once it has stopped waiting.
  Code code = Code::kOk;

  struct CallerNotes {
    uint64_t token = 0;
    Time first_sent = 0;
    int owner = 0;  // A publisher's process, or the first job of a handler's batch.
    int attempt = 0;
  } notes;

  struct ServiceNotes {
    Time arrived = 0;
    Time all_written = 0;
    int router = 0;
    int forwarder = 0;
    int region = 0;
    uint8_t quorum_zones = 0;
    uint8_t following_zones = 0;
  } route;
};

// Names one delivery of one message. Clients only hand it back.
class AckId {
 public:
  AckId() = default;
  AckId(uint32_t slot, uint64_t serial) : bits_((serial << kSlotBits) | slot) {}
  uint32_t slot() const { return bits_ & ((1U << kSlotBits) - 1); }
  uint64_t serial() const { return bits_ >> kSlotBits; }  // Rises with each delivery of the subscription.
  auto operator<=>(const AckId&) const = default;

 private:
  static constexpr int kSlotBits = 28;
  uint64_t bits_ = 0;
};

struct Delivery {
  Delivery() = default;
  Delivery(const Message& sent, AckId id, uint64_t drawn, int attempt)
      : message(sent), ack_id(id), luck(drawn), delivery_attempt(attempt) {}
  Message message;
  AckId ack_id;
  uint64_t luck;         // The subject of random draws about this delivery.
  int delivery_attempt;  // DLQ-2: 0 without a dead-letter policy.
};

// What a stream, a Pull or a push request brings. On a stream, a code other than kOk ends it.
struct Response {
  std::vector<Delivery> deliveries;
  Time sent = 0;       // Clients only hand it back, as a part of each ack id.
  uint64_t token = 0;  // As in the request.
  Code code = Code::kOk;
  bool ordered = false;
  bool exactly_once = false;
  bool from_another_region = false;
  Assignment assignment;   // With the end of a stream or a Pull: the one to show next time.
  bool authorized = true;  // Push: whether its token will get past the endpoint's door (PUSH-11).
  const std::string* audience = nullptr;  // Push: that of its token, if it has one.
};

// Opens a stream, or makes one Pull.
struct PullCall {
  enum class Kind : uint8_t { kOpenStream, kChangeDeadline, kPull, kClose };
  Kind kind = Kind::kOpenStream;
  uint64_t client_id = 0;  // The same one carries a stream's state over a reconnect (STREAM-5).
  uint64_t token = 0;
  int64_t max_messages = 0;
  int64_t max_bytes = 0;
  Duration deadline = 0;  // LEASE-2. With 0, the subscription's.
  Link* link = nullptr;
  Receiver* receiver = nullptr;
  Assignment assignment;
  int consumer = 0;  // For traces.
  int replica = 0;
};

// Acknowledge, ModifyAckDeadline, or the reply to a push request.
struct LeaseCall {
  enum class Kind : uint8_t { kAck, kNack, kModack, kPushReply };
  // EOD-6.
  enum class Result : uint8_t { kOk, kInvalid, kTryAgain };
  struct Entry {
    Entry(AckId id, Time of_response, uint32_t callers_tag)
        : ack_id(id), sent(of_response), tag(callers_tag) {}
    AckId ack_id;
    Time sent;
    uint32_t tag;  // The caller's.
    Result result = Result::kOk;
  };

  std::vector<Entry> entries;
  Kind kind = Kind::kAck;
  bool wants_reply = false;  // A success that nobody waits for is not sent back.
  bool to_another_region = false;
  bool handler_ran = true;  // kPushReply.
  int http_status = 0;      // kPushReply.
  Code code = Code::kOk;
  Duration extension = 0;  // kModack.
  uint64_t luck = 0;
  Link* link = nullptr;
  Answerer* caller = nullptr;

  struct CallerNotes {
    uint32_t incarnation = 0;
    int attempt = 0;
    Time first_sent = 0;
    bool is_background = false;  // A retry that does not hold up the calls behind it.
  } notes;
};

// One side of a call. Each method is called when the call has crossed the network.
class Party {
 public:
  Party() = default;
  Party(const Party&) = delete;
  Party& operator=(const Party&) = delete;
  virtual ~Party() = default;
};

class PublishService : public Party {
 public:
  virtual void Publish(PublishCall* call) = 0;
};

class SubscriptionService : public Party {
 public:
  virtual void Pull(PullCall* call) = 0;
  virtual void Answer(LeaseCall* call) = 0;
  // Changes nothing: it lets the service fetch into the cache what a call that is on its way will need.
  virtual void Foresee(const LeaseCall& call) const = 0;
  // An attribute of a delivery that is still unsettled. Deliveries do not carry theirs, as handlers read
  // none.
  virtual std::optional<std::string> AttributeOf(AckId ack_id, std::string_view key) const = 0;
};

class Publishing : public Party {
 public:
  virtual void OnPublished(PublishCall* call) = 0;
};

class Receiver : public Party {
 public:
  virtual void OnResponse(Response* response) = 0;
  // What the transport can tell the service: whether this delivery still sits in the stream's buffer (CLI-5).
  virtual bool IsUnread(uint64_t token, AckId ack_id) const = 0;
};

class Answerer : public Party {
 public:
  virtual void OnAnswered(LeaseCall* call) = 0;
};

// The URL of a push subscription. Unlike the others it is called as the request sets out, because which
// network the request crosses depends on who serves it.
class PushEndpoint : public Party {
 public:
  // Leaves out its servers in these regions, a bit each (LOC-3). Returns the region of the first that is
  // left, or -1 if it had servers and none is.
  virtual int Avoid(uint64_t regions) = 0;
  // True if the request leaves the region.
  virtual bool Post(Response* request, int from_region) = 0;
};

}  // namespace pubsim
