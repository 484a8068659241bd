-- One behaviour, which the files beside this one repeat in the other languages.
local Behaviour = {}

Behaviour.fields = {
	speed = field.number(2, { unit = "m/s", min = 0 }),
	stops = field.list(vector.zero),
	look = { size = 1.5, label = "plain" },
	mood = field.choice({ "calm", "wild" }),
	target = field.object(),
	lamp = field.component("Light"),
	coin = field.asset(),
}

function Behaviour:start()
	self.steps = 0
	self.object.name = `{self.look.label} {self.mood}`
	physics.push(self.object, vector.create(0, -2, 0))
	timer.after(self, 0.1, "ring", 7)
	messages.broadcast("hello", { tag = "greeted" })
	for _, stop in self.stops do
		prefabs.spawn(self.coin, stop)
	end
end

function Behaviour:update(seconds)
	self.steps += 1
	self.lamp.intensity = self.steps
	if not input.held("jump") then
		self.target:translate(vector.create(self.speed * 0.25, 0, 0))
	end
	if self.steps == 5 then
		game.find("Doomed"):destroy()
		local hit = physics.raycast(vector.create(3, 4, 3), vector.create(0, -1, 0), 10)
		self.target.scale = vector.create(self.look.size, hit.distance, 1 + math.random())
	end
end

function Behaviour:ring(count)
	game.create(assets.text("data/name.txt")):add("Light", { range = count })
end

function Behaviour:message(name, data)
	self.target.tag = `{name} {data.tag}`
end

function Behaviour:contact_enter(other)
	other.tag = "hit"
end

return Behaviour
