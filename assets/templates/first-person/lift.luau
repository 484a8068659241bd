-- Moves a platform back and forth. Give its object a kinematic rigid body, so that it carries what stands on it.
local Lift = {}

Lift.fields = {
	travel = field.vector(vector.create(0, 2, 0), { unit = "m", doc = "How far it goes from where it starts." }),
	period = field.number(6, { min = 0.1, unit = "s", doc = "The time there and back." }),
}

function Lift:start()
	self.home = self.object.position
	self.phase = 0
end

function Lift:update(seconds: number)
	self.phase = (self.phase + seconds / self.period) % 1
	local along = 1 - math.abs(1 - 2 * self.phase)
	self.object.position = self.home + self.travel * (along * along * (3 - 2 * along))
end

return Lift
