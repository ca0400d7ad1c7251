-- Every change to the ledger, each one atomic. ARGV[1] names it. Times are Redis's own.
--
-- A job's pieces are its plan, then its chunks by number, then its assembly. Those still to do are
-- in a sorted set. Their score is 0 until they are queued, and then the time at which they count as
-- lost. `has_died` comes from heartbeats.py.

local VERSION = '3'
local PLAN, ASSEMBLY = 'plan', 'assembly'
local TURNS, SIZES, ENDED = 'fanyi:jobs:turns', 'fanyi:jobs:sizes', 'fanyi:jobs:ended'
local LEAST_SIZE = 65536 -- so that the storage limit also bounds the number of jobs
local MODEL_SECONDS = 60
local QUEUED_SECONDS = 45 -- a task that is only late is then queued twice, which is harmless

local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6

local function job_key(id) return 'fanyi:job:' .. id end
local function todo_key(id) return 'fanyi:job:' .. id .. ':todo' end
local function owner_key(owner) return 'fanyi:jobs:of:' .. owner end
local function model_key(model) return 'fanyi:jobs:model:' .. model end
local function field(id, name) return redis.call('HGET', job_key(id), name) end
local function unfinished(id) return redis.call('EXISTS', todo_key(id)) == 1 end
local function under_way(id) return redis.call('ZRANGEBYSCORE', todo_key(id), '(0', '+inf') end

local function is_known(id)
  local version = field(id, 'version')
  return version == '1' or version == '2' or version == VERSION
end

local function jobs_of(owner)
  local ids = {}
  for _, id in ipairs(redis.call('ZRANGE', owner_key(owner), 0, -1)) do
    if redis.call('EXISTS', job_key(id)) == 1 then
      table.insert(ids, id)
    else
      redis.call('ZREM', owner_key(owner), id)
    end
  end
  return ids
end

local function keep(id, size)
  local milliseconds, list = tonumber(field(id, 'keep')), owner_key(field(id, 'owner'))
  redis.call('HSET', SIZES, id, math.max(size, LEAST_SIZE))
  redis.call('PEXPIRE', job_key(id), milliseconds)
  redis.call('PEXPIRE', todo_key(id), milliseconds)
  if redis.call('PTTL', list) < milliseconds then redis.call('PEXPIRE', list, milliseconds) end
end

local function forget_piece(id, piece)
  redis.call('ZREM', todo_key(id), piece)
  redis.call('HDEL', job_key(id), 'holder:' .. piece, 'deaths:' .. piece, 'tries:' .. piece)
end

local function start_over(id)
  for chunk = 1, tonumber(field(id, 'chunks')) do
    redis.call('HDEL', job_key(id), 'result:' .. chunk, 'holder:' .. chunk, 'deaths:' .. chunk)
    redis.call('ZADD', todo_key(id), 0, chunk)
  end
  forget_piece(id, ASSEMBLY)
  redis.call('HDEL', job_key(id), 'model', 'segments_done', 'chunks_done')
end

-- Whether this piece is still to be done, and with this model. The plan needs none.
local function is_open(id, piece, model)
  return redis.call('ZSCORE', todo_key(id), piece) and (field(id, 'model') or '') == model
end

-- Takes a piece from its holder if that has died, and counts the death.
local function release_if_dead(id, piece)
  local holder = field(id, 'holder:' .. piece)
  if not (holder and has_died('bulk', holder)) then return false end
  redis.call('HINCRBY', job_key(id), 'deaths:' .. piece, 1)
  redis.call('HDEL', job_key(id), 'holder:' .. piece)
  return true
end

local function is_held(id)
  for _, piece in ipairs(under_way(id)) do
    if field(id, 'holder:' .. piece) then return true end
  end
end

-- One file never mixes two models. False while some other worker has this job's model.
local function pin_model(id, model)
  local pinned = field(id, 'model')
  redis.call('SET', model_key(model), 1, 'EX', MODEL_SECONDS)
  if pinned == model then return true end
  if pinned then
    if redis.call('EXISTS', model_key(pinned)) == 1 or is_held(id) then return false end
    start_over(id)
  end
  redis.call('HSET', job_key(id), 'model', model, 'started', now)
  return true
end

local function mark_queued(id, piece, pieces)
  redis.call('ZADD', todo_key(id), now + QUEUED_SECONDS, piece)
  table.insert(pieces, { id, piece })
end

local steps = {}

function steps.room(owner, size, max_jobs, max_size)
  local waiting, stored = 0, math.max(tonumber(size), LEAST_SIZE)
  for _, id in ipairs(jobs_of(owner)) do
    if unfinished(id) then waiting = waiting + 1 end
  end
  if waiting >= tonumber(max_jobs) then return 'too-many' end
  local sizes = redis.call('HGETALL', SIZES)
  for index = 1, #sizes, 2 do
    if redis.call('EXISTS', job_key(sizes[index])) == 1 then
      stored = stored + sizes[index + 1]
    else
      redis.call('HDEL', SIZES, sizes[index])
    end
  end
  return stored > tonumber(max_size) and 'full' or 'ok'
end

-- The job's hash has just been written, in the same transaction.
function steps.admit(id, owner, size, max_jobs, max_size)
  local room = steps.room(owner, size, max_jobs, max_size)
  if room ~= 'ok' then
    redis.call('DEL', job_key(id))
    return room
  end
  redis.call('HSET', job_key(id), 'state', 'waiting', 'created', now)
  redis.call('ZADD', todo_key(id), 0, PLAN)
  redis.call('ZADD', owner_key(owner), 0, id)
  redis.call('ZADD', TURNS, 'NX', 0, owner)
  keep(id, tonumber(size))
  return room
end

-- An owner has one piece more under way than there are workers. That keeps them all busy, and
-- another owner's piece is never far back in the queue. One owner's jobs take turns.
function steps.next_pieces(owner, pieces)
  pieces = pieces or {}
  local room = math.max(1, redis.call('ZCOUNT', 'fanyi:alive:bulk', now, '+inf')) + 1
  for _, id in ipairs(jobs_of(owner)) do
    if is_known(id) then room = room - #under_way(id) end
  end
  for _ = 1, room do
    for _, id in ipairs(jobs_of(owner)) do
      local piece = redis.call('ZRANGEBYSCORE', todo_key(id), 0, 0, 'LIMIT', 0, 1)[1]
      if piece and is_known(id) then
        mark_queued(id, piece, pieces)
        redis.call('ZADD', owner_key(owner), now, id)
        break
      end
    end
  end
  return pieces
end

function steps.sweep()
  local pieces = {}
  for _, owner in ipairs(redis.call('ZRANGE', TURNS, 0, -1)) do
    local has_work = false
    for _, id in ipairs(jobs_of(owner)) do
      has_work = has_work or unfinished(id)
      for _, piece in ipairs(is_known(id) and under_way(id) or {}) do
        local is_lost = tonumber(redis.call('ZSCORE', todo_key(id), piece)) < now
        if release_if_dead(id, piece) or is_lost then
          redis.call('HDEL', job_key(id), 'holder:' .. piece)
          mark_queued(id, piece, pieces)
        end
      end
    end
    if has_work then steps.next_pieces(owner, pieces) else redis.call('ZREM', TURNS, owner) end
  end
  return pieces
end

-- Returns how many workers have died on this piece, or nothing if it is not for this one to do.
function steps.begin(id, piece, model, holder, time_limit)
  if not (redis.call('ZSCORE', todo_key(id), piece) and is_known(id)) then return end
  release_if_dead(id, piece)
  if (field(id, 'holder:' .. piece) or holder) ~= holder then return end
  if field(id, 'version') == '1' then
    redis.call('HSET', job_key(id), 'plan', field(id, 'record'), 'version', '2')
  end
  if piece ~= PLAN and not pin_model(id, model) then
    redis.call('ZADD', todo_key(id), now, piece) -- the next sweep queues it for another worker
    return
  end
  if not is_open(id, piece, model) then return end
  redis.call('HSET', job_key(id), 'state', 'running', 'holder:' .. piece, holder)
  redis.call('ZADD', todo_key(id), now + time_limit, piece)
  return tonumber(field(id, 'deaths:' .. piece) or 0)
end

-- For a piece whose result could not be stored. HDEL comes first, since Redis may be full.
function steps.give_back(id, piece, model)
  if not is_open(id, piece, model) then return end
  redis.call('HDEL', job_key(id), 'holder:' .. piece)
  redis.call('ZADD', todo_key(id), now + QUEUED_SECONDS, piece)
end

-- Its jobs then start again with the new model at once, unless a worker still has it.
function steps.retire(model) redis.call('DEL', model_key(model)) end

function steps.store_plan(id, piece, model, plan, chunks, memories)
  if not is_open(id, piece, model) then return end
  chunks, memories = cjson.decode(chunks), cjson.decode(memories)
  redis.call('HSET', job_key(id), 'plan', plan, 'chunks', #chunks, 'version', VERSION)
  for number, chunk in ipairs(chunks) do
    redis.call('HSET', job_key(id), 'chunk:' .. number, chunk, 'memory:' .. number, memories[number])
  end
  start_over(id)
  forget_piece(id, piece)
end

-- The first result for a chunk stands, so doing one twice is harmless.
function steps.store_result(id, piece, model, result, segments)
  if not is_open(id, piece, model) then return end
  redis.call('HSET', job_key(id), 'result:' .. piece, result)
  redis.call('SET', model_key(model), 1, 'EX', MODEL_SECONDS)
  redis.call('HINCRBY', job_key(id), 'segments_done', segments)
  if redis.call('HINCRBY', job_key(id), 'chunks_done', 1) == tonumber(field(id, 'chunks')) then
    redis.call('ZADD', todo_key(id), 0, ASSEMBLY)
  end
  forget_piece(id, piece)
end

-- Keeps the outcome, and nothing of the input.
function steps.finish(id, piece, model, state, ...)
  if not is_open(id, piece, model) then return end
  local outcome, size = { ... }, 0
  for _, value in ipairs(outcome) do size = size + #value end
  redis.call('HSET', job_key(id), 'state', state, unpack(outcome))
  redis.call('HDEL', job_key(id), 'input', 'glossary')
  for _, name in ipairs(redis.call('HKEYS', job_key(id))) do
    if name:find(':') then redis.call('HDEL', job_key(id), name) end -- what belongs to a piece
  end
  redis.call('DEL', todo_key(id))
  keep(id, size)
  if field(id, 'announce') == '1' then redis.call('SADD', ENDED, id) end
end

function steps.remove(id, owner, even_if_ended)
  if field(id, 'owner') ~= owner then return 'unknown' end
  if even_if_ended ~= '1' and not unfinished(id) then return 'ended' end
  redis.call('DEL', job_key(id), todo_key(id))
  redis.call('ZREM', owner_key(owner), id)
  redis.call('HDEL', SIZES, id)
  redis.call('SREM', ENDED, id)
  if #jobs_of(owner) == 0 then redis.call('ZREM', TURNS, owner) end
  return 'ok'
end

function steps.read(id, ...)
  local values = redis.call('HMGET', job_key(id), ...)
  return { tostring(now), redis.call('PTTL', job_key(id)), values }
end

steps.list = jobs_of

return steps[ARGV[1]](unpack(ARGV, 2))
